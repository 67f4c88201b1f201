"""What every app needs, and that knows no player. Importing this package loads no Django."""
