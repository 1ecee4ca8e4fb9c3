"""Real Apache Kafka brokers on loopback, fetched with Maven on first use."""

import fcntl
import hashlib
import shutil
import socket
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization

from tests.support.oauth import AUDIENCE
from tests.support.tools import CACHE, free_port, require, wait_for

POM = Path(__file__).with_name("kafka-pom.xml")
USERNAME, PASSWORD = "evalproc", "correct-horse"

_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_QUICK_JVM = ["-Xms128m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
_SECURE_LISTENERS = {"TLS": "SSL", "MTLS": "SSL", "SASL": "SASL_PLAINTEXT", "SASLTLS": "SASL_SSL"}
_SCRAM = ("SCRAM-SHA-256", "SCRAM-SHA-512")


def fetch_jars():
    jars = CACHE / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not jars.exists():
            maven = require("mvn", "to fetch Kafka")
            partial = jars.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            shutil.copy(POM, partial / "pom.xml")
            command = [maven, "--batch-mode", "--quiet", _COPY_JARS, f"-DoutputDirectory={partial}"]
            fetched = subprocess.run(command, cwd=partial, capture_output=True, text=True)
            assert fetched.returncode == 0, f"Maven could not fetch Kafka:\n{fetched.stdout[-2000:]}"
            partial.rename(jars)
    return jars


class Kafka:
    """One KRaft node that keeps its data in `folder`. Use it as a context manager, or `start` and `stop` it.

    With `certificates` (tests.support.certificates), `listeners` also has TLS, MTLS, SASL and SASLTLS,
    where USERNAME and PASSWORD work for PLAIN and SCRAM. With `oauth` (tests.support.oauth) as well,
    SASLTLS takes that server's tokens. `properties` are further broker settings, and `plugins` Java source files.
    """

    def __init__(self, folder, *, certificates=None, oauth=None, properties=None, plugins=()):
        self._folder = Path(folder)
        self._keys = self._folder / "oauth-keys.json"
        self._classes = ["-cp", f"{fetch_jars()}/*:{self._folder}"]
        trusted = f"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={self._keys.as_uri()}"
        self._java = [require("java", "to run Kafka"), *_QUICK_JVM, *self._classes, trusted]
        self._certificates, self._oauth, self._plugins = certificates, oauth, plugins
        self.properties = properties or {}
        self._process = None
        names = ["PLAINTEXT", "CONTROLLER", *(_SECURE_LISTENERS if certificates else ())]
        ports = set()
        while len(ports) < len(names):
            ports.add(free_port())
        self.listeners = {name: f"127.0.0.1:{port}" for name, port in zip(names, ports, strict=True)}
        self.bootstrap_servers = self.listeners["PLAINTEXT"]
        self.log_file = self._folder / "kafka.log"

    @property
    def pid(self):
        return self._process.pid

    def settings(self, **more):
        """A `queue.kafka` section with a topic prefix of its own, which keeps tests apart."""
        return {
            "bootstrap_servers": self.bootstrap_servers,
            "topic_prefix": f"t{uuid.uuid4().hex[:12]}",
        } | more

    def start(self):
        config = self._folder / "server.properties"
        if not config.exists():
            self._format(config)
        with self.log_file.open("ab") as log:
            command = [*self._java, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "kafka.Kafka", config]
            self._process = subprocess.Popen(command, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
        try:
            wait_for(self._is_listening, "Kafka to start", timeout=180)
        except BaseException:
            self.stop(kill=True)
            raise
        return self

    def stop(self, *, kill=False):
        """Shuts it down cleanly, or with `kill` as a crash would."""
        if self._process:
            self._process.kill() if kill else self._process.terminate()
            try:
                self._process.wait(60)
            finally:
                self._process.kill()

    def restart(self, *, kill=False):
        self.stop(kill=kill)
        self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop(kill=True)

    def _is_listening(self):
        assert self._process.poll() is None, f"Kafka stopped:\n{self.log_file.read_text()[-3000:]}"
        with socket.socket() as probe:  # the port opens last, once the broker is ready
            return probe.connect_ex(("127.0.0.1", int(self.bootstrap_servers.split(":")[1]))) == 0

    def _format(self, config):
        self._folder.mkdir(parents=True, exist_ok=True)
        protocols = {name: _SECURE_LISTENERS.get(name, "PLAINTEXT") for name in self.listeners}
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "log.dirs": self._folder / "data",
            "listeners": ",".join(f"{name}://{address}" for name, address in self.listeners.items()),
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{self.listeners['CONTROLLER']}",
            "inter.broker.listener.name": "PLAINTEXT",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 4000,
            "log.cleaner.dedupe.buffer.size": 2**21,
            "log.index.size.max.bytes": 2**20,
            "num.network.threads": 1,
            "num.io.threads": 2,
            **(self._security() if self._certificates else {}),
            **self.properties,
        }
        if self._plugins:
            compiler = require("javac", "to build a plug-in for Kafka")
            subprocess.run([compiler, *self._classes, "-d", self._folder, *self._plugins], check=True)
        config.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
        users = [f"--add-scram={scram}=[name={USERNAME},password={PASSWORD}]" for scram in _SCRAM]
        arguments = ["format", "--cluster-id=evalproc-tests-cluster0", f"--config={config}", *users]
        done = subprocess.run([*self._java, "kafka.tools.StorageTool", *arguments], capture_output=True, text=True)
        assert done.returncode == 0, f"Kafka could not format its storage:\n{done.stdout}{done.stderr}"

    def _security(self):
        key = serialization.load_pem_private_key(self._certificates.server_key_file.read_bytes(), None)
        pkcs8 = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        keystore = self._folder / "keystore.pem"
        keystore.write_bytes(pkcs8 + self._certificates.server_cert_file.read_bytes())
        modules = "org.apache.kafka.common.security"
        logins = {"PLAIN": f'{modules}.plain.PlainLoginModule required user_{USERNAME}="{PASSWORD}";'}
        logins |= dict.fromkeys(_SCRAM, f"{modules}.scram.ScramLoginModule required;")
        return {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self._certificates.ca_file,
            "listener.name.mtls.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": ",".join(logins),
            **(self._token_checks(logins) if self._oauth else {}),
        } | {
            f"listener.name.{listener}.{mechanism.lower()}.sasl.jaas.config": login
            for listener in ("sasl", "sasltls")
            for mechanism, login in logins.items()
        }

    def _token_checks(self, other_mechanisms):
        self._keys.write_text(self._oauth.public_keys())
        module, own = "org.apache.kafka.common.security.oauthbearer.OAuthBearer", "listener.name.sasltls.oauthbearer"
        return {
            "listener.name.sasltls.sasl.enabled.mechanisms": ",".join([*other_mechanisms, "OAUTHBEARER"]),
            f"{own}.sasl.jaas.config": f"{module}LoginModule required;",
            f"{own}.sasl.server.callback.handler.class": f"{module}ValidatorCallbackHandler",
            f"{own}.connections.max.reauth.ms": 3_600_000,  # so a connection ends with its token
            "sasl.oauthbearer.jwks.endpoint.url": self._keys.as_uri(),
            "sasl.oauthbearer.jwt.validator.class": "org.apache.kafka.common.security.oauthbearer.BrokerJwtValidator",
            "sasl.oauthbearer.expected.audience": AUDIENCE,
            "sasl.oauthbearer.clock.skew.seconds": 0,
        }


class KafkaCluster:
    """Three nodes, each a broker and a controller, as a context manager. Any one of them may be down."""

    settings = Kafka.settings

    def __init__(self, folder):
        self.brokers = [Kafka(Path(folder) / f"node-{number}") for number in (1, 2, 3)]
        self.bootstrap_servers = ",".join(broker.bootstrap_servers for broker in self.brokers)
        voters = ",".join(f"{at}@{broker.listeners['CONTROLLER']}" for at, broker in enumerate(self.brokers, 1))
        for number, broker in enumerate(self.brokers, 1):
            broker.properties = {
                "node.id": number,
                "controller.quorum.voters": voters,
                "offsets.topic.replication.factor": 3,
                "offsets.topic.num.partitions": 3,
            }

    def __enter__(self):
        try:
            with ThreadPoolExecutor() as pool:  # none is ready before it has a quorum
                list(pool.map(Kafka.start, self.brokers))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for broker in self.brokers:
            broker.stop(kill=True)


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    """A broker that tests share. One that stops or restarts a broker starts its own."""
    with Kafka(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker
