use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::*;

/// The declarations that the tasks need, by name.
pub struct Types {
    config: Config,
    declared: BTreeMap<String, String>,
    tasks: String,
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only types of our own have a place to be written to.
        if T::output_path().is_none() {
            return;
        }
        let (name, mut declaration) = (T::ident(&self.config), T::decl(&self.config));
        // A request's fields are flags, and may be left out like them.
        if name.ends_with("Request") {
            declaration = format!("type {name} = Partial<{}>;", T::inline(&self.config));
        }
        if let Some(other) = self.declared.insert(name.clone(), declaration.clone()) {
            assert_eq!(other, declaration, "two types are called {name}");
        } else {
            T::visit_dependencies(self);
        }
    }
}

impl Types {
    pub(super) fn add_task<Request: TS + 'static, Answer: TS + 'static>(
        &mut self,
        name: &str,
        _: Handler<Request, Answer>,
    ) {
        self.visit::<Request>();
        self.visit::<Answer>();
        let (request, answer) = (Request::name(&self.config), Answer::name(&self.config));
        self.tasks += &format!("  {name}: [{request}, {answer}];\n");
    }
}

#[test]
fn the_types_of_the_page_are_current() {
    let config = Config::new().with_large_int("number");
    let mut types = Types { config, declared: BTreeMap::new(), tasks: String::new() };
    declare_tasks(&mut types);
    types.visit::<Refusal>();
    types.visit::<Progress>();
    let declared: String = types.declared.values().map(|it| format!("{it}\n")).collect();
    let current = format!(
        "// Generated from src/front by `UPDATE_TYPES=1 cargo test --lib front::page`.\n\n\
         {declared}\n/** Each task's request and result. */\ninterface Tasks {{\n{}}}\n",
        types.tasks
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../command/web/tasks.d.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run this with UPDATE_TYPES=1");
}
