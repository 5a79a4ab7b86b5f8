"""Data sets from stored runs, and fine-tuning on them. Only `lora` imports the `train` extra."""
