"""The type of a column of text, decided from all its values, and the numbers and dates that they stand for."""

from .columns import TEXT, ColumnSurvey, ColumnType, column_type
from .readings import DataType, Reading, Value

__all__ = ["TEXT", "ColumnSurvey", "ColumnType", "DataType", "Reading", "Value", "column_type"]
