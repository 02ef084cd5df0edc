"""An SMTP server on loopback, with a certificate of its own and one account."""

import asyncio
import email
import email.policy
import socket
import ssl

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USER, PASSWORD = "assay@example.org", "mail-password-7f3a"


class _OnSocket(Controller):
    """Listens on a socket that is already bound, so that no other test can take its port."""

    def __init__(self, handler, listener, **options):
        super().__init__(handler, hostname="127.0.0.1", port=listener.getsockname()[1], ready_timeout=120, **options)
        self._listener = listener

    def _create_server(self):
        return self.loop.create_server(self._factory_invoker, sock=self._listener, ssl=self.ssl_context)


class Mailbox:
    """Set `answer` to refuse messages with it, or to None to take them and hang up without a word."""

    def __init__(self, folder, security="starttls", **options):
        self.messages, self.answer = [], "250 OK"
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(folder / "mail-authority.pem")
        options |= {
            "tls": {"ssl_context": context, "auth_require_tls": False},
            "starttls": {"tls_context": context, "require_starttls": True},
            "none": {"auth_require_tls": False},
        }[security]
        listener = socket.create_server(("127.0.0.1", 0))
        options |= {"authenticator": self._sign_in, "server_hostname": "mail.test", "loop": asyncio.new_event_loop()}
        self._controller = _OnSocket(self, listener, **options)
        self.env = {
            "SSL_CERT_FILE": str(folder / "mail-authority.pem"),
            "ASSAY_SMTP_HOST": "127.0.0.1",
            "ASSAY_SMTP_PORT": str(self._controller.port),
            "ASSAY_SMTP_SECURITY": security,
            "ASSAY_SMTP_USER": USER,
            "ASSAY_SMTP_PASSWORD": PASSWORD,
        }

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def configure(self, monkeypatch):
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.answer is None or self.answer.startswith("250"):
            self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        if self.answer is None:
            server.transport.abort()
        return self.answer or "250 never heard"

    def _sign_in(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (USER.encode(), PASSWORD.encode()), handled=False)
