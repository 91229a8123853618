"""What this machine knows and allows. Each OS has one backend with the same functions."""
