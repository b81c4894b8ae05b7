"""The parts of the response analyzer."""
