"""Where models are kept on this computer, by Antiphon and by other apps."""
