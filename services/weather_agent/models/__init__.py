"""What decides the next step of a question: a language model, or the reader standing in for one."""
