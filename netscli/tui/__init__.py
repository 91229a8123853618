"""`netscli ui`: a screen in the terminal, on Textual."""
