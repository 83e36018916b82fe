# Jobs are threads of one process: most take less time than Python needs to start.
force-use-threads: true
scheduler: greedy
keep-going: true
# Settings are files in the output folder, and so is the lock. A run from elsewhere then sees them too.
rerun-triggers: [mtime]
rerun-incomplete: true
drop-metadata: true
nolock: true
