"""Blind trials: stock software, installed and filled as its owner would, then crawled and scored."""
