"""Open-Meteo's APIs: https://open-meteo.com/en/docs"""
