"""The only code that touches llama.cpp; it wraps every native handle."""
