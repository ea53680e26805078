"""Plays a level on two nodes of Ray, and kills one half way. Run it in new namespaces."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

bench, scratch = sys.argv[1], Path(sys.argv[2])
HEAD, OTHER = "10.77.0.1", "10.77.0.2"
EPISODES = 800
# Without this file in its home, Ray asks the cloud providers' addresses where it runs.
(scratch / "ray_bootstrap_config.yaml").write_text("{}")
os.environ |= {"HOME": str(scratch), "RAY_USAGE_STATS_ENABLED": "0", "no_proxy": "*"}
os.environ["RAY_TMPDIR"] = str(scratch)
os.chdir(scratch)

import ray  # noqa: E402

import rulenav  # noqa: E402


def shell(script: str) -> None:
    subprocess.run(["sh", "-ec", script], check=True, stdout=sys.stderr)


def start_node(address: str, role: str) -> str:
    program = Path(sys.executable).with_name("ray")
    sizes = "--num-cpus 1 --object-store-memory 100000000"
    return f"'{program}' start {role} --node-ip-address {address} {sizes}"


def start_cluster() -> int:
    """Gives the process that all of the other node dies with."""
    joining = f"""
        until ip address add {OTHER}/24 dev other 2>/dev/null; do sleep 0.1; done
        ip link set lo up; ip link set other up
        until [ -e head-is-up ]; do sleep 0.1; done
        {start_node(OTHER, f"--address {HEAD}:6379 --block")}"""
    apart = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    other = subprocess.Popen([*apart, "sh", "-ec", joining], stdout=sys.stderr).pid
    while Path(f"/proc/{other}/ns/net").readlink() == Path("/proc/self/ns/net").readlink():
        time.sleep(0.1)
    shell(f"""
        ip link add name head type veth peer name other netns {other}
        ip address add {HEAD}/24 dev head; ip link set lo up; ip link set head up
        ip address add {HEAD}/32 dev lo  # The link goes when the other node does.
        {start_node(HEAD, "--head --include-dashboard false")}
        touch head-is-up""")
    ray.init(f"{HEAD}:6379", _node_ip_address=HEAD)
    while ray.cluster_resources().get("CPU") != 2:
        time.sleep(0.5)
    return other


def teacher(seen: rulenav.Observation) -> str:
    return seen.teacher_action


def main() -> None:
    other = start_cluster()

    def watched(seen: rulenav.Observation) -> str:
        if seen.steps == 0:
            # Or one node would be half way before the other had started.
            time.sleep(0.02)
            with Path("begun").open("a") as log:
                print(ray.util.get_node_ip_address(), file=log)
        begun = Path("begun").read_text().split() if seen.steps == 3 else []
        if len(begun) > EPISODES // 2 and ray.util.get_node_ip_address() == OTHER:
            # In the middle of an episode, this node waits to be killed.
            Path("ready").touch()
            time.sleep(600)
        return teacher(seen)

    killer = f"until [ -e ready ]; do sleep 0.1; done; kill -9 {other}"
    subprocess.Popen(["sh", "-c", killer])
    options: Any = {"sight": "oracle", "teacher": True, "name": "teacher", "limit": EPISODES}
    rulenav.evaluate(teacher, bench, 4, out="whole", **options)
    start = time.perf_counter()
    rulenav.evaluate(watched, bench, 4, out="cluster", backend="ray", **options)
    seconds = round(time.perf_counter() - start)
    files = [
        {f.name: f.read_bytes() for f in Path(run).glob("*.json*")} for run in ("whole", "cluster")
    ]
    begun = Counter(Path("begun").read_text().split())
    outcome = {
        "Episodes begun on the head": begun[HEAD],
        "On the other": begun[OTHER],
        "It was killed": Path("ready").exists(),
        "Seconds": seconds,
        "Same bytes as an unsharded run": files[0] == files[1],
    }
    print(json.dumps(outcome))


main()
