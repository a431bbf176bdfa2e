//! The server's guards and limits. The page itself is tested in tests/browser.

mod client;

use serde_json::{Value, json};

use crate::support::{bouton, file};
use client::Server;

fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap_or(response)
}

fn moment(game: &str, heaps: &[&str]) -> Value {
    json!({ "game": { "name": game }, "position": { "heaps": heaps } })
}

#[track_caller]
fn refuses(server: &Server, task: &str, request: Value, message: &str) {
    let answer = server.ask(task, &request);
    let said = answer["error"]["message"].as_str().unwrap_or_default();
    assert!(said.contains(message) && !said.contains("`--"), "{answer}");
}

#[test]
fn it_listens_on_loopback_and_says_when_the_port_is_taken() {
    let server = Server::start();
    let port = server.address.strip_prefix("127.0.0.1:").unwrap();
    bouton(&format!("serve --port {port}")).refused(2, &format!("port {port} is already in use"));
}

#[test]
fn every_file_of_the_page_is_embedded_and_sent_with_the_policy() {
    let server = Server::start();
    let assets =
        std::fs::read_dir("crates/command/web/assets").unwrap().map(|entry| entry.unwrap().path());
    for path in assets.filter(|path| path.is_file()).chain(["crates/command/web/index.html".into()])
    {
        let target = match path.file_name().unwrap().to_str().unwrap() {
            "index.html" => "GET /".into(),
            name => format!("GET /assets/{name}"),
        };
        let response = server.fetch(&target, &server.own_headers(), "");
        assert!(response.ends_with(&std::fs::read_to_string(&path).unwrap()), "{target}");
        assert!(response.contains("content-security-policy: default-src 'none'"), "{target}");
    }
}

#[test]
fn other_sites_are_refused() {
    let server = Server::start();
    let (host, json) = (format!("Host: {}", server.address), "Content-Type: application/json");
    for (headers, expected) in [
        (format!("{host}\r\n{json}"), "200"),
        (format!("Host: localhost:8\r\nOrigin: http://localhost:8\r\n{json}"), "200"),
        (json.into(), "403"),
        (format!("Host: site.example\r\nOrigin: http://site.example\r\n{json}"), "403"),
        (format!("{host}\r\nOrigin: http://site.example\r\n{json}"), "403"),
        (format!("{host}\r\nOrigin: http://127.0.0.1:8\r\n{json}"), "403"),
        (format!("{host}\r\nOrigin: null\r\n{json}"), "403"),
        (format!("{host}\r\nContent-Type: text/plain"), "415"),
        (format!("{host}\r\nContent-Type: application/jsonx"), "415"),
        (format!("{host}\r\nContent-Type: Application/JSON ; charset=utf-8"), "200"),
        (format!("{host}\r\nHost: site.example\r\n{json}"), "400"),
    ] {
        assert_eq!(status(&server.fetch("POST /api/games", &headers, "")), expected, "{headers}");
    }
    assert_eq!(status(&server.fetch("GET /", "Host: site.example", "")), "403");
}

#[test]
fn a_malformed_chunk_is_a_bad_request() {
    use std::io::{BufRead, BufReader, Write};

    let (server, mut line) = (Server::start(), String::new());
    let mut stream = std::net::TcpStream::connect(&server.address).unwrap();
    let head = format!("POST /api/games HTTP/1.1\r\n{}", server.own_headers());
    let request = format!("{head}\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    BufReader::new(stream).read_line(&mut line).unwrap();
    assert_eq!(status(&line), "400");
}

#[test]
fn no_file_is_read() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let path = file(&folder, "mine.game", "heaps any\nmove any x: x' < x");
    refuses(&server, "open", moment(&path, &["3"]), "there is no game");
    for target in ["GET /Cargo.toml", "GET /assets/../Cargo.toml", "GET /assets/..%2FCargo.toml"] {
        assert_eq!(status(&server.fetch(target, &server.own_headers(), "")), "404");
    }
}

#[test]
fn bad_and_oversized_requests_get_a_reason() {
    let server = Server::start();
    let fetch = |body: &str| server.fetch("POST /api/open", &server.own_headers(), body);
    assert_eq!(status(&fetch(&" ".repeat((256 << 10) + 1))), "413");
    assert!(fetch("{").contains("cannot read the request"));
    refuses(&server, "open", json!({ "game": {} }), "either a name or rules");
    refuses(&server, "open", moment("nim", &["1"; 41]), "at most 40 heaps");
    refuses(&server, "open", moment("nim", &[&"9".repeat(201)]), "at most 200 digits");
    let table = |heaps: u64, max: u64| {
        json!({
            "game": { "name": "nim3" }, "heaps": heaps, "max": max,
            "grundy": false, "slice": [], "format": "csv",
        })
    };
    refuses(&server, "table", table(2, 512), "at most 511 stones");
    refuses(&server, "table", table(0, 7), "at least one heap");
    refuses(&server, "table", table(8, 511), "would need");
    refuses(&server, "download", table(4, 511), "at most 16 MiB");
}

#[test]
fn long_work_leaves_room_for_play_and_stops_when_abandoned() {
    let server = Server::start();
    let long = json!({ "game": { "name": "nim2" }, "heaps": 5 });
    let is_waiting = |line: &Value| line["progress"]["task"] == "waiting for other work";
    let running = [(); 3].map(|()| {
        let mut lines = server.begin("discover", &long);
        let line = lines.next().unwrap();
        assert!(line["progress"].is_object() && !is_waiting(&line), "{line}");
        lines
    });
    let claim = json!({ "game": { "name": "nim" }, "heaps": 2, "claim": "a == b" });
    let mut queued = server.begin("prove", &claim);
    assert!(is_waiting(&queued.next().unwrap()));

    let answer = server.ask("explain", &moment("nim2", &["3", "5", "8"]));
    assert_eq!(answer["result"]["shadow"]["heaps"], json!(["2", "4", "7"]));
    assert!(is_waiting(&queued.next().unwrap()));

    let [abandoned, mut kept, _also_kept] = running;
    drop(abandoned);
    let lines: Vec<Value> = queued.collect();
    assert_eq!(lines.last().unwrap()["result"]["status"], "proved");
    // The place came from the abandoned work, since its twin is still being reported on.
    assert!(kept.nth(lines.len() + 4).unwrap()["progress"].is_object());
}
