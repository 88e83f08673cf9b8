"""Making sure that notebooks run on the Python that annlab is installed in."""

from jupyter_client.kernelspec import KernelSpecManager


class OwnKernel(KernelSpecManager):
    """Looks in no folder for kernels, which leaves only this Python's own, as `python3`.

    Otherwise a `python3` that the user once registered for another environment would win.
    """

    def _kernel_dirs_default(self) -> list[str]:
        return []
