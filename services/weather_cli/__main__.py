from weather_cli.main import main

main()
