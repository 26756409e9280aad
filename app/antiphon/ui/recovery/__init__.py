"""What the window offers when the disk, the database or the program itself fails."""
