//! The web page and its server.
//!
//! Each request names its game and position; only solvers are kept between them. It passes the
//! `guard`, and is then an `asset` or a `Task`, which `jobs` runs within limits.

mod assets;
mod guard;
mod jobs;

use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Path, Request};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use bouton_front::page::Task;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

const MAX_CONNECTIONS: usize = 512;
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Room for the longest rules, and a long game to review.
const MAX_BODY_BYTES: usize = 256 << 10;
/// For a request's head to arrive, and again for its body.
const SENDING_TIME: Duration = Duration::from_secs(10);
/// After this a connection takes no new request, and after as long again it is cut.
const CONNECTION_TIME: Duration = Duration::from_secs(120);
/// Rules are unrolled by recursion, which needs as much stack here as on the main thread.
const STACK_BYTES: usize = 16 << 20;

/// Answers requests until the process ends.
pub fn serve(listener: std::net::TcpListener) -> io::Result<Infallible> {
    let audience = guard::Audience::of(listener.local_addr()?.ip());
    let routes = Router::new()
        .route("/", get(assets::page))
        .route("/assets/{*name}", get(assets::asset))
        .route("/api/{task}", post(start_task).layer(DefaultBodyLimit::max(MAX_BODY_BYTES)))
        .layer(from_fn_with_state(audience, guard::check));
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().thread_stack_size(STACK_BYTES).build()?.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        loop {
            let place = places.clone().acquire_owned().await;
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, most likely; some will be freed.
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let conversation = converse(stream, routes.clone());
            tokio::spawn(async move {
                conversation.await;
                drop(place);
            });
        }
    })
}

/// A failure here concerns only that one client, who has seen it already.
async fn converse(stream: TcpStream, routes: Router) {
    let _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(SENDING_TIME)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    let mut connection = pin!(connection);
    if timeout(CONNECTION_TIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(CONNECTION_TIME, connection).await;
    }
}

async fn start_task(Path(name): Path<String>, request: Request) -> Response {
    let Some(task) = Task::named(&name) else {
        return (StatusCode::NOT_FOUND, "there is no such task").into_response();
    };
    // A form on another site cannot send this type without asking first.
    let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let kind = kind.and_then(|kind| kind.split(';').next()).unwrap_or_default();
    if !kind.trim().eq_ignore_ascii_case("application/json") {
        return (StatusCode::UNSUPPORTED_MEDIA_TYPE, "the request must be JSON").into_response();
    }
    match timeout(SENDING_TIME, Bytes::from_request(request, &())).await {
        Ok(Ok(body)) => jobs::start(task, body),
        Ok(Err(fault)) if fault.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let message = format!("the request is larger than {} KiB", MAX_BODY_BYTES >> 10);
            (fault.status(), message).into_response()
        }
        Ok(Err(_)) => (StatusCode::BAD_REQUEST, "the request's body is malformed").into_response(),
        Err(_) => (StatusCode::REQUEST_TIMEOUT, "the request came too slowly").into_response(),
    }
}
