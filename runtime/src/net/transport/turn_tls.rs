//! TURN over TLS for native players.
//!
//! matchbox gives webrtc no TLS configuration, so webrtc skips a `turns:` URL. It does speak TURN over TCP, so it
//! is given a loopback port whose connections are forwarded to the server inside TLS.

use anyhow::{Context, Result};
use futures_rustls::TlsConnector;
use futures_rustls::pki_types::ServerName;
use futures_rustls::rustls::{ClientConfig, RootCertStore};
use smol::io::{self, AsyncWriteExt};
use smol::net::{TcpListener, TcpStream};
use std::net::Ipv4Addr;
use std::sync::Arc;

/// The port of a `turns:` URL that names none.
const DEFAULT_PORT: u16 = 5349;

/// Accepts connections until it is dropped.
pub struct TurnTlsProxy {
    local_url: String,
    _listener_task: smol::Task<()>,
}

impl TurnTlsProxy {
    /// The public certificate authorities, which a `wss://` room server is verified against too.
    pub fn load_public_roots() -> RootCertStore {
        RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.into() }
    }

    /// `address` is the part of the URL after `turns:`. The server's certificate must chain to one of `roots`.
    pub fn start(address: &str, roots: RootCertStore) -> Result<Self> {
        let (host, port) = split_host_and_port(address)?;
        let server_name = ServerName::try_from(host.clone())?;
        #[expect(deprecated, reason = "it selects ring, the only provider that webrtc links")]
        let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        let connector = TlsConnector::from(Arc::new(config));
        let listener = TcpListener::try_from(std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?)?;
        let local_url = format!("turn:{}?transport=tcp", listener.local_addr()?);
        let listener_task = smol::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (connector, host, server_name) = (connector.clone(), host.clone(), server_name.clone());
                // On an error the client's connection closes, and ICE goes on without this server.
                let forwarding = smol::spawn(async move {
                    let server = TcpStream::connect((host, port)).await?;
                    [&client, &server].into_iter().try_for_each(|stream| stream.set_nodelay(true))?;
                    let (reader, writer) = io::split(connector.connect(server_name, server).await?);
                    smol::future::or(forward_bytes(client.clone(), writer), forward_bytes(reader, client))
                        .await
                });
                forwarding.detach();
            }
        });
        Ok(Self { local_url, _listener_task: listener_task })
    }

    /// The `turn:` URL that reaches the server through this proxy.
    pub fn local_url(&self) -> &str {
        &self.local_url
    }
}

/// Flushes after every read, which `io::copy` does not: TLS would hold back the end of a message.
async fn forward_bytes(
    mut reader: impl io::AsyncReadExt + Unpin,
    mut writer: impl io::AsyncWrite + Unpin,
) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let length @ 1.. = reader.read(&mut buffer).await? {
        writer.write_all(&buffer[..length]).await?;
        writer.flush().await?;
    }
    writer.close().await
}

fn split_host_and_port(address: &str) -> Result<(String, u16)> {
    let address = address.split_once('?').map_or(address, |(address, _)| address);
    let (host, port) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
        Some((host, port)) => (host, port.parse().with_context(|| format!("`{port}` is not a port"))?),
        None => (address, DEFAULT_PORT),
    };
    Ok((host.trim_matches(['[', ']']).into(), port))
}
