"""The ways in. Each turns its input into a question and hands it to the front desk."""
