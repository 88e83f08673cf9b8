"""What Linux lets a student's process do.

Landlock decides which files it can open, a seccomp filter which system calls it can make, and
resource limits how much it can take. None of them needs root, and none can be undone.
"""

import errno
import fcntl
import os
import resource
import signal
import sys
import sysconfig
import termios
from collections.abc import Iterator, Sequence
from pathlib import Path

import py_landlock
import pyseccomp as seccomp
from py_landlock.libc import get_prctl

import annlab
from annlab.runner.process import MB, Limits

PACKAGE = Path(annlab.__file__).resolve().parent
PRIVATE = "checks/lessons", "classroom", "notebooks"  # within the package
SYSTEM = "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo"
FILES = "/etc/ld.so.cache", "/dev/urandom"

# Enough to compute, and to use the files that Landlock allows. There is no way here to start a
# process, make a socket, send a signal, raise a limit, or change a file's owner, mode or times.
ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync
    fdatasync flock stat lstat fstat newfstatat statx access faccessat faccessat2 readlink
    readlinkat getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 mmap munmap mremap mprotect madvise brk futex set_robust_list rseq
    sched_yield sched_getaffinity getcpu rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack
    restart_syscall nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getrusage select pselect6 poll ppoll epoll_create1 getpid getppid gettid getuid geteuid getgid
    getegid getrlimit uname sysinfo getrandom exit exit_group
"""
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1


def system_calls() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, position: int, mask: int, value: int) -> None:
        calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(position, seccomp.MASKED_EQ, mask, value))

    for name in ALLOWED.split():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # not all exist everywhere
            calls.add_rule(seccomp.ALLOW, name)
    # Before Linux 6.2, Landlock let a file that is opened for reading be truncated.
    for mask, value in (os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR):
        allow("openat", 2, mask, value)
        allow("open", 1, mask, value)
    for command in fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC:
        allow("fcntl", 1, 2**32 - 1, command)
    for command in termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX:
        allow("ioctl", 1, 2**32 - 1, command)
    allow("prlimit64", 2, 2**64 - 1, 0)  # reading a limit
    allow("clone", 0, CLONE_THREAD, CLONE_THREAD)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that the C library uses clone
    return calls


def libraries() -> set[Path]:
    """Python, its installed packages, and the compiled libraries that they load."""
    installed = (entry for entry in sys.path if any(Path(entry).glob("*.dist-info")))
    python = sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib"
    return {Path(one).resolve() for one in (*SYSTEM, *python, *installed) if Path(one).is_dir()}


def all_but(path: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Landlock can only allow, so we allow all that lies beside the way to what is hidden."""
    within = [one for one in hidden if one.is_relative_to(path)]
    if not within:
        yield path
    elif path not in within:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from all_but(entry, within)


def files(private: Sequence[Path]) -> py_landlock.Landlock:
    roots = libraries()
    places = "annlab", "*-packages/annlab", "python*/*-packages/annlab"
    copies = {copy.resolve() for root in roots for place in places for copy in root.glob(place)}
    hidden = [*(copies - {PACKAGE}), *(PACKAGE / part for part in PRIVATE), *private]
    rules = py_landlock.Landlock(strict=False)  # an older kernel lacks only what seccomp covers
    access = py_landlock.AccessFs
    for root in roots | {PACKAGE}:
        rules.add_path_rule(root, access=access.READ_DIR)
        rules.add_path_rule(*all_but(root, hidden), access=access.READ_FILE)
    rules.add_path_rule(*filter(os.path.exists, FILES), access=access.READ_FILE)
    return rules.add_path_rule(os.devnull, access=access.READ_FILE | access.WRITE_FILE)


class Confinement:
    """Worked out once, and then entered by each student's process after it is forked."""

    def __init__(self, private: Sequence[Path], limits: Limits) -> None:
        py_landlock.get_abi_version()  # raises if this kernel has no Landlock
        self.files, self.calls, self.limits = files(private), system_calls(), limits

    def enter(self, scratch: Path) -> None:
        get_prctl()(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        for kind, most in {
            resource.RLIMIT_AS: self.limits.memory_mb * MB,
            resource.RLIMIT_FSIZE: self.limits.disk_mb * MB / 4,
            resource.RLIMIT_NOFILE: 32,
            resource.RLIMIT_CORE: 0,
        }.items():
            ceiling = resource.getrlimit(kind)[1]
            limit = int(most if ceiling == resource.RLIM_INFINITY else min(most, ceiling))
            resource.setrlimit(kind, (limit, limit))
        self.files.allow_read_write(scratch).apply()
        self.calls.load()
