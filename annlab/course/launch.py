"""Opening JupyterLab on the learner's folder."""

import os
import secrets
from pathlib import Path

from jupyterlab.labapp import LabApp

from annlab.course.folder import WELCOME
from annlab.course.progress import STATE


def launch(folder: Path, port: int, open_browser: bool) -> None:
    """Serve until interrupted. These settings override any in the user's Jupyter configuration."""
    settings = {
        "ServerApp.root_dir": folder,
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port,
        "ServerApp.allow_root": True,  # as in most containers
        "ServerApp.open_browser": open_browser,
        "ServerApp.kernel_spec_manager_class": "annlab.course.kernel.OwnKernel",
        "ServerApp.log_level": "WARN",
        # JupyterLab runs in this process, so the token appears on no command line.
        "IdentityProvider.token": f"t{secrets.token_hex(24)}",
        "LabApp.open_browser": open_browser,
        "LabApp.default_url": f"/lab/tree/{WELCOME}",
        "LabApp.workspaces_dir": folder / STATE / "workspaces",
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    # Defaults for the page itself, such as no offer of news from the network.
    config = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config))
    LabApp.launch_instance(argv=[f"--{name}={value}" for name, value in settings.items()])
