//! `turns:` servers, against mocks on loopback.

use crate::games::brief_folder;
use crate::processes::Process;
use crate::room_server::{Server, is_sealed_off};
use futures_rustls::rustls::pki_types::PrivateKeyDer;
use futures_rustls::rustls::{RootCertStore, ServerConfig, ServerConnection, StreamOwned};
use kumite_runtime::net::transport::TurnTlsProxy;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(30);

/// Sends a request through a proxy to a TLS server that echoes it in upper case, and returns the response.
fn send_through_proxy(is_certificate_trusted: bool) -> Vec<u8> {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let (certificate, mut roots) = (identity.cert.der().clone(), RootCertStore::empty());
    roots.add_parsable_certificates(is_certificate_trusted.then(|| certificate.clone()));
    let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
    #[expect(deprecated, reason = "it selects ring, the only provider that webrtc links")]
    let config =
        ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy =
        TurnTlsProxy::start(&format!("{}?transport=tcp", listener.local_addr().unwrap()), roots).unwrap();
    std::thread::spawn(move || {
        let mut stream =
            StreamOwned::new(ServerConnection::new(Arc::new(config)).unwrap(), listener.accept()?.0);
        let mut request = [0; 8];
        stream.read_exact(&mut request)?;
        stream.write_all(&request.to_ascii_uppercase())
    });
    let address = proxy.local_url().strip_prefix("turn:").and_then(|url| url.strip_suffix("?transport=tcp"));
    let (mut client, mut response) = (TcpStream::connect(address.unwrap()).unwrap(), Vec::new());
    client.set_read_timeout(Some(TIMEOUT)).and_then(|()| client.write_all(b"allocate")).unwrap();
    // The connection may be reset rather than closed.
    let _ = client.read_to_end(&mut response);
    response
}

#[test]
fn proxy_forwards_only_to_a_server_with_a_trusted_certificate() {
    assert_eq!(send_through_proxy(true), b"ALLOCATE");
    assert_eq!(send_through_proxy(false), b"");
}

#[test]
#[ignore = "needs matchbox_server and network namespaces"]
fn player_in_a_matchbox_server_room_opens_tls_to_a_turns_server() {
    if is_sealed_off() {
        let (_server, listener) = (Server::start(), TcpListener::bind("127.0.0.1:0").unwrap());
        let game = brief_folder(&format!(
            "[online]\nserver = '{}'\nturn = ['turns:{}']\nturn_username = 'a'\nturn_password = 'b'",
            Server::URL,
            listener.local_addr().unwrap()
        ));
        let (sender, first_bytes) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 2];
            listener.accept().unwrap().0.read_exact(&mut bytes).unwrap();
            sender.send(bytes)
        });
        let mut host = Process::start(game.path(), &["--host", "room:K7Q2XZ", "--cpu", "--ticks", "30"]);
        host.hear("waiting in room:");
        let guest = Process::start(game.path(), &["--join", "room:K7Q2XZ", "--cpu", "--ticks", "30"]);
        assert_eq!([host, guest].map(|process| process.end().code), [Some(0); 2]);
        let tls_handshake_record = [22, 3];
        assert_eq!(first_bytes.recv_timeout(TIMEOUT), Ok(tls_handshake_record));
    }
}
