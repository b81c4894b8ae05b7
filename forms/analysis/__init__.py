"""The parts of the form analyzer."""
