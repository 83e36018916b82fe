# Jobs are threads of one process: most take less time than Python needs to start.
force-use-threads: true
scheduler: greedy
keep-going: true
# What is out of date, and whether a run is under way, is kept in the output folder.
rerun-triggers: [mtime]
rerun-incomplete: true
drop-metadata: true
nolock: true
