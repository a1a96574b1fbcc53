"""Tables past one machine's memory: passes that run the per-block functions and add the results.

`memory` decides whether to stream. `blocks` and `cluster` make the passes, over files or on Dask.
`survey` is the first pass, `counting` the second, and `refining` the rest.
"""
