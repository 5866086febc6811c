"""Sweeps on Celery, with real Redis and PostgreSQL servers."""

import json
import os
import signal
import socket
import subprocess
from base64 import b64decode
from dataclasses import replace
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest
from scrapy.settings import Settings
from sqlalchemy import text

from sitecrawler.sweeps.store import StoreError
from tests.e2e.harness import TIMEOUT, Reply, finish, item, read_rows, wait_until
from tests.report.reading import parsed, report, texts
from tests.sweeps import servers
from tests.sweeps.kit import YEARLY, Cluster, Sweeper, at, shelves, stalling, with_etag

_numbers = count()


@pytest.fixture(scope="module")
def services():
    if missing := servers.what_is_missing():
        (pytest.fail if os.environ.get("REQUIRE_SERVERS") else pytest.skip)(f"Needs {missing}")
    with servers.redis_server("--databases", 64) as redis, servers.postgres_server() as new_database:
        yield redis, new_database


@pytest.fixture
def cluster(project, services):
    (redis, new_database), number = services, next(_numbers)
    yield (cluster := Cluster(project, f"{redis}/{number}", new_database(f"store{number}")))
    for worker in cluster.workers:
        worker.kill()
        finish(worker)


def test_twenty_sites_on_two_workers_one_killed_give_the_records_of_one_machine(project, serve, cluster):
    sites = {f"site{number}": serve(shelves(12 + number)) for number in range(20)}
    sites["site0"].pages = {path: with_etag(body) for path, body in shelves(130).items()}
    (folder := project.folder / "alone").mkdir()
    alone = Sweeper(folder)
    for each in (alone, project):
        each.name_sites(**sites | {"site0": {"url": sites["site0"], "feeds": "first.csv"}})
    alone.sweep()

    # Both of its processes are stuck, so it is not taking a message as it dies: Redis would lose that.
    with (
        stalling(sites["site0"], at("/item/66")) as sampling,
        stalling(sites["site5"], at("/")) as starting,
    ):
        doomed = cluster.add_worker(jobs=2)
        dispatcher = project.start_sweep("--broker", cluster.broker, "--wait")
        assert sampling.wait(TIMEOUT)
        assert starting.wait(TIMEOUT)
        cluster.add_worker(jobs=2)
        doomed.kill()
        doomed.wait()
    result = finish(dispatcher)
    assert result.returncode == 0, result.stderr + cluster.logs
    assert "Traceback" not in result.stderr + cluster.logs
    assert project.last("site0").notes[0].startswith("Resumed")
    for name in sites:
        assert len(project.sweeps(name)) == 1
        assert project.records(name) == alone.records(name)
    assert read_rows(project.data / "first.csv") == read_rows(alone.data / "first.csv")

    # The model and the pages' validators are in the store, whichever worker made them.
    sites["site0"].pages["/item/1"] = Reply(status=404)
    sites["site0"].pages["/item/2"] = shelves(3)["/item/2"].replace("126 g", "9 kg")
    project.sweep("site0", "--broker", cluster.broker, "--wait")
    assert project.changes("site0") == [
        ("/item/1", "removed"),
        ("/item/2", "changed", "Weight", "126 g", "9 kg"),
    ]
    assert (project.last("site0").pages - project.last("site0").unchanged, project.last("site0").model) == (
        1,
        1,
    )
    # So are the report's sample pages, also of a type that the last sweep did not read.
    page = parsed(report(project, "site0"))
    assert len(page.select(".type .sample")) == len(page.select(".type")) > 1
    assert texts(page, ".type[open] .delimiter") == ["Maker:", "Material:", "Weight:"]


def test_a_long_sweep_runs_once_and_one_host_has_one_worker(project, serve, cluster):
    import redis

    def put_off():
        """The sites whose message a worker has looked at and left for later."""
        held = [json.loads(text)[0] for text in client.hvals("sitecrawler:unacked")]
        return {site_of(message) for message in held if message["headers"]["retries"]}

    def site_of(message):
        return json.loads(b64decode(message["body"]))[0][0]["site"]

    site = serve(shelves(12) | dict.fromkeys(["/a", "/b"], shelves(12)["/"]))
    yearly = {"schedule": YEARLY, "deny": "/$"}
    project.name_sites(a={"url": f"{site.origin}/a"} | yearly, b={"url": f"{site.origin}/b"} | yearly)
    assert "a: sweep 1 is sent" in project.sweep("--due", "--broker", cluster.broker)
    with redis.Redis.from_url(cluster.broker) as client, stalling(site, at("/a")) as reached:
        messages = [json.loads(text) for text in client.lrange("sitecrawler:sitecrawler", 0, -1)]
        assert [message["content-type"] for message in messages] == ["application/json"] * 2
        assert set(map(site_of, messages)) == {"a", "b"}

        cluster.add_worker(jobs=1)
        assert reached.wait(TIMEOUT)
        cluster.add_worker(jobs=2)
        wait_until(lambda: put_off() == {"a", "b"})  # So the broker has offered the running sweep again.
    printed = project.sweep("--due", "--wait", "--broker", cluster.broker)
    assert "is sent" not in printed
    assert "b: sweep 1 is complete, with 12 rows" in printed
    assert [(sweep.number, sweep.starts) for name in "ab" for sweep in project.sweeps(name)] == [
        (1, 1),
        (1, 1),
    ]
    half = len(site.paths) // 2
    assert (site.paths[0], site.paths[half]) == ("/a", "/b")
    assert sorted(site.paths[1:half]) == sorted(site.paths[half + 1 :])
    assert not [word for word in ("Traceback", "DEBUG", "INFO") if word in cluster.logs]


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGTERM])
def test_a_sweep_whose_own_process_is_killed_is_taken_up_again(project, serve, cluster, death):
    project.name_sites(shop=(site := serve(shelves(12))))
    worker = cluster.add_worker(jobs=1)
    with stalling(site, at("/item/3")) as reached:
        dispatcher = project.start_sweep("--broker", cluster.broker, "--wait")
        assert reached.wait(TIMEOUT)
        [child] = Path(f"/proc/{worker.pid}/task/{worker.pid}/children").read_text().split()
        os.kill(int(child), death)
    assert finish(dispatcher).returncode == 0
    assert (project.last("shop").starts, len(project.records("shop"))) == (2, 12)
    worker.terminate()
    assert worker.wait(60) == 0


def test_a_sweep_that_loses_its_connection_to_the_store_is_resumed(project, serve, cluster):
    import psycopg

    project.name_sites(shop=(site := serve(shelves(40))))
    project.sweep()
    site.pages |= {f"/item/{n}": item(n, fields={"Weight": f"{n} kg"}) for n in range(40)}
    cluster.add_worker(jobs=1)
    with stalling(site, at("/item/20")) as reached, psycopg.connect(project.store_url) as connection:
        dispatcher = project.start_sweep("--broker", cluster.broker, "--wait")
        assert reached.wait(TIMEOUT)
        connection.execute("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'")
    assert "sweep 2 is complete, with 40 rows: 0 new, 40 changed" in finish(dispatcher).stderr
    assert project.last("shop").starts == 2
    assert "It will be tried again" in cluster.logs
    assert "Traceback" not in cluster.logs


def test_a_waiting_command_sends_a_lost_sweep_again(project, serve, cluster, monkeypatch):
    import redis

    monkeypatch.setenv("CELERY_BROKER_WRITE_URL", f"{cluster.broker.rpartition('/')[0]}/63")  # Not ours.
    project.name_sites(shop=serve(shelves(12)))
    dispatcher = project.start_sweep("--broker", cluster.broker, "--wait")
    wait_until(lambda: project.sweeps("shop") and project.last("shop").dispatched)
    with redis.Redis.from_url(cluster.broker) as client, project.store() as store:
        assert client.delete("sitecrawler:sitecrawler")
        sweep = project.last("shop")
        store.update(replace(sweep, dispatched=sweep.dispatched - timedelta(hours=1)), "dispatched")
    cluster.add_worker(jobs=1)
    assert "sweep 1 is complete, with 12 rows" in finish(dispatcher).stderr


def test_the_locks_of_a_dead_worker_last_no_longer_than_the_timeouts(project, cluster):
    import redis

    with redis.Redis.from_url(cluster.broker, socket_timeout=TIMEOUT) as client, client.monitor() as monitor:
        cluster.add_worker(jobs=1, timeout=2)
        commands = (each["command"] for each in monitor.listen())
        assert next(each for each in commands if each.startswith("SET") and "mutex" in each).endswith(
            "PX 2000"
        )
    with project.store() as store:
        assert store.database.execute(text("SHOW tcp_user_timeout")).scalar() == "60000"


def test_a_broker_that_never_answers_is_given_up(services, monkeypatch):
    from sitecrawler.sweeps import workers

    monkeypatch.setattr(workers, "ANSWER_SECONDS", 0.1)
    settings = Settings({"SITECRAWLER_STORE": services[1]("unused")})
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreError, match="Cannot reach"):
        workers.Broker(f"redis://127.0.0.1:{silent.getsockname()[1]}/0", settings)


def test_the_certificate_of_a_broker_is_verified(project, serve, cluster):
    project.name_sites(shop=serve({}))
    pem = project.folder / "own.pem"
    create = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*create.split(), "-keyout", pem, "-out", pem], capture_output=True, check=True)
    tls = ["--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]
    with servers.reserved_port() as port, servers.redis_server("--tls-port", port, *tls):
        url = f"rediss://127.0.0.1:{port}/0"
        assert "certificate verify failed" in project.sweep("--broker", url, code=1)
        assert "is sent" in project.sweep("--broker", f"{url}?ssl_ca_certs={pem}")


def test_servers_that_are_away_are_named_without_their_passwords(project, serve, cluster):
    project.name_sites(shop=serve({}))
    with servers.reserved_port() as port:
        nowhere = f"secret@127.0.0.1:{port}"
        broker = project.sweep("--broker", f"redis://:{nowhere}/0", code=1)
        unescaped = project.sweep("--broker", f"redis://:secret/{nowhere}/0", code=2)
        project.store_url = f"postgresql://me:{nowhere}/db"
        store = project.sweep(code=1)
    assert broker.startswith("Error: Cannot reach the broker redis://127.0.0.1")
    assert store.startswith("Error: Cannot use the store postgresql://me:***@127.0.0.1")
    assert "secret" not in broker + unescaped + store
