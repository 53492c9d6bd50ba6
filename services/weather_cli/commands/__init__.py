"""What each command does. `main.py` imports one only when it is run, to keep the others quick."""
