"""What a position answers to Python, a class for each kind of question. `notation` completes the chain.

None of these changes the position to find its answer, so any number of threads may ask at once.
"""
