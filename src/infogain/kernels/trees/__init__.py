"""The loops that grow, prune and walk trees.

A growing tree sees each feature as int32 codes: a category's code, or a number's rank among the
column's distinct values; −1 where missing. Whatever fills up returns `FULL` before it changes
anything, and is called again with more room.
"""
