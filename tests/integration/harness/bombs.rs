//! Bodies that would take far more memory than their size.

/// Each is under 1 MiB, and comes with words from its refusal.
pub fn bombs() -> Vec<(String, &'static str)> {
    let laughs = |seed: &str| {
        let level =
            |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 10].join(", "));
        format!("a0: &a0 [{seed}]\n{}", String::from_iter((1..10).map(level)))
    };
    let leaves = String::from_iter((0..40_000).map(|n| format!("\"k{n}\":0,")));
    let long_way = format!("{{\"{}\":", "k".repeat(1000)).repeat(20);
    vec![
        (laughs("x"), "limit"),
        (laughs(&"x".repeat(100_000)), "limit"),
        ("[".repeat(500_000), "limit"),
        ("- ".repeat(400_000) + "x\n", "limit"),
        (format!("[{}0]", "{\"a\":0},".repeat(100_000)), "100000 values"),
        (format!("{long_way}{{{leaves}\"z\":0}}{}", "}".repeat(20)), "limit"),
        ("{\"name\": \"a\\u0000\"}".into(), "NUL"),
    ]
}
