"""A real kube-apiserver with its etcd, on loopback."""

import http.client
import json
import secrets
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from helpers.real_tools import CACHE

RELEASE = "1.34"
TOOLS = CACHE / f"kubernetes-{RELEASE}" / "bin"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
LOOPBACK = "127.0.0.1"
PATIENCE = 180  # seconds, for a machine under load


class Reply(NamedTuple):
    ok: bool
    body: dict
    message: str


def install_tools():
    if not all(
        (TOOLS / name).exists() for name in ("kube-apiserver", "kubectl", "etcd", "openssl")
    ):
        packages = [
            f"kubernetes-server={RELEASE}",
            f"kubernetes-client={RELEASE}",
            "etcd",
            "openssl",
        ]
        conda = shutil.which("micromamba") or "conda"
        options = ["-qy", "-p", TOOLS.parent, "--override-channels", "-c", "conda-forge"]
        subprocess.run([conda, "create", *options, *packages], check=True)


@contextmanager
def running_server(directory):
    """Keeps its state in a directory, and stops both programs on the way out."""
    install_tools()
    etcd, peer, port = free_ports(3)
    token = secrets.token_hex(16)
    (directory / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    key = [TOOLS / "openssl", "genrsa", "-out", "accounts.key", "2048"]
    subprocess.run(key, cwd=directory, check=True, capture_output=True)
    etcd_url, peer_url = f"http://{LOOPBACK}:{etcd}", f"http://{LOOPBACK}:{peer}"
    etcd_options = {
        "data-dir": "etcd",
        "listen-client-urls": etcd_url,
        "advertise-client-urls": etcd_url,
        "listen-peer-urls": peer_url,
        "initial-advertise-peer-urls": peer_url,
        "initial-cluster": f"default={peer_url}",
    }
    server_options = {
        "etcd-servers": etcd_url,
        "bind-address": LOOPBACK,
        "advertise-address": LOOPBACK,
        "secure-port": port,
        "cert-dir": "certs",
        "token-auth-file": "tokens.csv",
        "service-account-key-file": "accounts.key",
        "service-account-signing-key-file": "accounts.key",
        "service-account-issuer": f"https://{LOOPBACK}:{port}",
        "service-cluster-ip-range": "10.0.0.0/24",
        "endpoint-reconciler-type": "none",
        "enable-priority-and-fairness": "false",
        "watch-cache": "false",
    }
    with ExitStack() as stack:
        stack.enter_context(running("etcd", etcd_options, directory))
        process = stack.enter_context(running("kube-apiserver", server_options, directory))
        server = Server(directory, port, token)
        wait_for(lambda: server.is_ready(process), f"the API server; see {directory}")
        stack.callback(server.connection.close)
        yield server


@contextmanager
def running(program, options, directory):
    command = [TOOLS / program, *(f"--{name}={value}" for name, value in options.items())]
    with open(directory / f"{program}.log", "w") as log:
        process = subprocess.Popen(command, cwd=directory, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()  # its state is thrown away
        process.wait()


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in sockets]


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)


class Server:
    def __init__(self, directory, port, token):
        self.directory, self.port, self.token = directory, port, token
        self.certificate = directory / "certs" / "apiserver.crt"
        self.connection = None

    def is_ready(self, process):
        assert process.poll() is None, (self.directory / "kube-apiserver.log").read_text()[-2000:]
        try:
            context = ssl.create_default_context(cafile=self.certificate)
            self.connection = http.client.HTTPSConnection(LOOPBACK, self.port, context=context)
            if self.request("GET", "/readyz").ok:
                return True
            self.connection.close()
        except OSError:
            pass
        return False

    def request(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self.connection.request(method, path, body and json.dumps(body).encode(), headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        answer = json.loads(text) if text.startswith("{") else {}
        is_ok = response.status < 300
        return Reply(is_ok, answer, "" if is_ok else answer.get("message", text))

    def refusal(self, crd):
        """Why a CRD would not install, or nothing. Unknown keys are dropped, as Helm has it."""
        return self.request("POST", f"{CRDS}?dryRun=All&fieldValidation=Ignore", crd).message

    def install(self, crds):
        """Returns once their objects can be written."""
        for crd in crds:
            reply = self.request("POST", f"{CRDS}?fieldValidation=Ignore", crd)
            assert reply.ok, reply.message
        wait_for(lambda: all(map(self._is_served, crds)), "the CRDs to be established")
        # The server holds back writes to a CRD that was established less than 5 seconds ago.
        time.sleep(5.1)

    def _is_served(self, crd):
        status = self.request("GET", f"{CRDS}/{crd['metadata']['name']}").body["status"]
        return any(
            (condition["type"], condition["status"]) == ("Established", "True")
            for condition in status["conditions"] or ()
        )

    def create(self, crd, version, fields, dry_run=True, strict=True):
        """Writes an object. `fields` needs no apiVersion, kind or metadata."""
        spec = crd["spec"]
        api_version = f"{spec['group']}/{version}"
        body = {"kind": spec["names"]["kind"], "metadata": {"name": "sample"}} | fields
        namespace = body["metadata"].get("namespace", "default")
        scope = f"namespaces/{namespace}/" if spec["scope"] == "Namespaced" else ""
        query = f"fieldValidation={'Strict' if strict else 'Ignore'}"
        query += "&dryRun=All" if dry_run else ""
        path = f"/apis/{api_version}/{scope}{spec['names']['plural']}?{query}"
        return self.request("POST", path, body | {"apiVersion": api_version})

    def kubectl(self, *words, stdin=None):
        (self.directory / "kubeconfig").touch()
        options = {
            "kubeconfig": self.directory / "kubeconfig",
            "server": f"https://{LOOPBACK}:{self.port}",
            "certificate-authority": self.certificate,
            "token": self.token,
            "cache-dir": self.directory / "cache",
        }
        command = [TOOLS / "kubectl", *(f"--{name}={value}" for name, value in options.items())]
        return subprocess.run([*command, *words], input=stdin, capture_output=True, text=True)
