"""Every job, in the order of the page."""

from benchmarks.jobs import commands, doors, large, ranking, trees

JOBS = [*ranking.JOBS, *trees.JOBS, *commands.JOBS, *large.JOBS, *doors.JOBS]
