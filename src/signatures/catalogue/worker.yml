- id: disk-full
  title: The worker's disk is full
  match:
    message: "No space left on device|not enough space on the disk|Disk quota exceeded"
    kind: infrastructure
  explanation: >-
    Builds on this worker will keep failing, in varying places, until space is freed.
  advice: >-
    Tell the worker's owner, who is named on its Buildbot page.
  examples:
    match:
      - |
        cp: error writing 'bin/tool': No space left on device
    noMatch:
      - |
        cp: error: cannot stat 'bin/tool': No such file or directory

- id: process-killed
  title: The system killed a process
  match:
    message: "Killed|out of memory|virtual memory exhausted|out of heap space|Cannot allocate memory"
    kind: infrastructure
  explanation: >-
    This usually means that memory ran out. Too many parallel jobs can do that, and so can a change
    that makes one file much costlier to build.
  advice: >-
    If the same file fails each time, measure its peak memory with and without the change. If it
    varies, the worker needs fewer parallel jobs.
  examples:
    match:
      - |
        c++: fatal error: Killed signal terminated program cc1plus
    noMatch:
      - |
        c++: fatal error: no input files

- id: git-lock-left-behind
  title: A git lock was left on the worker
  match:
    message: 'Unable to create .*\.lock.: File exists'
  explanation: >-
    An interrupted git command left its lock in the worker's checkout, or two builds share that
    checkout. Nothing was compiled.
  advice: >-
    If the next build fails alike, ask the worker's owner to delete the lock file.
  examples:
    match:
      - |
        fatal: Unable to create '/worker/src/.git/shallow.lock': File exists.
    noMatch:
      - |
        fatal: Could not parse object 'abc123'.

- id: windows-file-in-use
  title: Windows could not replace a file that is in use
  match:
    message: "being used by another process|LNK1168"
    kind: infrastructure
  explanation: >-
    Windows does not replace an open file. A process left over from an earlier build or a virus
    scanner usually holds it.
  advice: >-
    If it repeats, ask the worker's owner to end the process, and check whether a test leaves it
    running.
  examples:
    match:
      - |
        LINK : fatal error LNK1168: cannot open bin\tool.exe for writing
    noMatch:
      - |
        LINK : fatal error LNK1181: cannot open input file 'widget.lib'

- id: worker-lost
  title: Buildbot lost its worker
  match:
    message: "remoteFailed|Connection to the other side was lost"
    kind: infrastructure
  explanation: >-
    The worker dropped off during the step, so the step has no result. Restarts and network faults
    do that, and so does a build that exhausts the machine's memory.
  advice: >-
    Wait for the retry. If the worker is lost at the same place again, look at what was running.
  examples:
    match:
      - |
        remoteFailed: [Failure instance: Traceback (failure with no frames): twisted.internet.error.ConnectionLost]
    noMatch:
      - |
        fatal: the remote end hung up unexpectedly
