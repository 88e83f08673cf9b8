"""Opening JupyterLab on the learner's folder."""

import os
import secrets
from pathlib import Path

from jupyterlab.labapp import LabApp

from annlab.course.folder import WELCOME
from annlab.course.progress import STATE


def launch(folder: Path, port: int, open_browser: bool) -> None:
    """Serve until interrupted. These settings override any in the user's Jupyter configuration."""
    token = secrets.token_hex(24)
    settings = {
        "ServerApp.root_dir": folder,
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port,
        "ServerApp.allow_root": True,  # as in most containers
        "ServerApp.open_browser": open_browser,
        "ServerApp.kernel_spec_manager_class": "annlab.course.kernel.OwnKernel",
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "ServerApp.answer_yes": True,  # one Ctrl+C is enough
        # JupyterLab runs in this process, so the token appears on no command line.
        "IdentityProvider.token": token,
        "LabApp.open_browser": open_browser,
        "LabApp.default_url": f"/lab/tree/{WELCOME}",
        "LabApp.workspaces_dir": folder / STATE / "workspaces",
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    # Defaults for the page itself, such as no offer of news from the network.
    config = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config))
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    print(
        f"JupyterLab is at http://127.0.0.1:{server.port}{server.default_url}?token={token}",
        "Leave this window open while you work. To stop, press Ctrl+C here.",
        sep="\n",
        flush=True,
    )
    server.start()
