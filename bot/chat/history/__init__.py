"""Reading what was posted while the bot wasn't looking.

pace.py       keeps requests under Discord's global limit
reader.py     pages of one channel or thread, and the threads of a channel
training.py   a run of `train`
report.py     its progress message
catch_up.py   what was missed during downtime
"""
