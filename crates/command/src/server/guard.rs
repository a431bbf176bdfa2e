//! Keeps other web sites from using the server through a visitor's browser.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Who the server listens to.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    ThisMachine,
    Network,
}

impl Audience {
    pub fn of(listening_on: IpAddr) -> Self {
        if listening_on.is_loopback() { Self::ThisMachine } else { Self::Network }
    }

    /// No name but `localhost` passes, since whoever owns a name can point it at this machine.
    /// The port is not compared, so that a tunnel may change it.
    fn knows(self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || self == Self::Network,
            Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
        }
    }

    fn objection(self, headers: &HeaderMap) -> Option<&'static str> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let Some(host) = host.filter(|host| self.knows(host)) else {
            return Some("foreign Host: open the page by the address that `bouton serve` printed");
        };
        let own = format!("http://{host}");
        let foreign = headers.get_all(header::ORIGIN).iter().any(|origin| *origin != own);
        foreign.then_some("foreign Origin: only the server's own page may use it")
    }
}

pub async fn check(State(audience): State<Audience>, request: Request, next: Next) -> Response {
    let mut response = match audience.objection(request.headers()) {
        _ if request.headers().get_all(header::HOST).iter().count() > 1 => {
            (StatusCode::BAD_REQUEST, "a request has one Host").into_response()
        }
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::Audience::{Network, ThisMachine};

    #[test]
    fn an_open_server_accepts_addresses_but_still_no_names() {
        for host in ["localhost", "LOCALHOST:80", "127.0.0.1:1901", "[::1]:1901"] {
            assert!(ThisMachine.knows(host) && Network.knows(host), "{host}");
        }
        for host in ["192.0.2.7:1901", "[2001:db8::7]:1901"] {
            assert!(!ThisMachine.knows(host) && Network.knows(host), "{host}");
        }
        for host in ["", "site.example", "localhost.example", "127.0.0.1.example", "a@localhost"] {
            assert!(!ThisMachine.knows(host) && !Network.knows(host), "{host}");
        }
    }
}
