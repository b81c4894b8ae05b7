"""The formats and layouts in which users keep seeds and label-value sets. `lvs.files` is the way in."""
