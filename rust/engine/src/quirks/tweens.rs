//! A tween tells little of itself. Only its debug text names the node that it is bound to, and
//! nothing tells what its steps are, or how fast it runs.
//!
//! The tests are `quirks/test_quirks::test_tweens` and `progress/test_cut_short`.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Tween;
use godot::prelude::*;

use crate::{Connection, name};

pub fn bound_name(tween: &Gd<Tween>) -> Option<StringName> {
    let text = tween.to_variant().to_string();
    Some(text.split_once(" (bound to ")?.1.strip_suffix(')')?.into())
}

/// Renames a node without emitting `renamed`. A unique name shows which of several nodes a tween means.
pub fn rename(node: &Gd<Node>, name: &StringName) {
    let mut node = node.clone();
    let was_blocking = node.is_blocking_signals();
    node.set_block_signals(true);
    node.set_name(name);
    node.set_block_signals(was_blocking);
}

/// Measures a tween's speed scale, by a step back that moves only its clock. Returns `None` if the
/// tween stands still, or can't be stepped because one of its own callbacks is running.
pub fn speed_scale(tween: &Gd<Tween>) -> Option<f32> {
    const STEP_BACK: f64 = -1e-7;
    let mut tween = tween.clone();
    let before = tween.get_total_elapsed_time();
    // The engine refuses a step within a step with an error, and has no other way to tell.
    crate::messages::muted(|| tween.custom_step(STEP_BACK));
    let speed = (tween.get_total_elapsed_time() - before) / STEP_BACK;
    (speed > 0.0).then_some(speed as f32)
}

/// A held tween stands still, yet tells for how long the engine has tried to run it. That depends on
/// its pause mode, which can't be read. So it runs backward very slowly, which moves only its clock.
pub struct Hold {
    clock: f64,
}

impl Hold {
    const SPEED: f32 = -1e-6;

    pub fn begin(tween: &Gd<Tween>) -> Self {
        tween.clone().set_speed_scale(Self::SPEED);
        let clock = tween.get_total_elapsed_time();
        Self { clock }
    }

    /// Returns the seconds that the tween would have run by now, at a speed of one.
    pub fn seconds(&self, tween: &Gd<Tween>) -> f64 {
        ((tween.get_total_elapsed_time() - self.clock) / f64::from(Self::SPEED)).abs()
    }
}

/// The current step of a tween has ended, and the game has not been told yet.
#[derive(Clone, Copy)]
pub struct StepEnd {
    index: i64,
    /// If the step was the last of a loop, so many loops are done now.
    loops_done: Option<i32>,
    pub is_last: bool,
}

/// Runs a tween for `seconds`, but not past the end of its current step, and with none of its
/// signals. The tween stays valid and running, even if that step was its last.
pub fn advance_within_step(tween: &Gd<Tween>, seconds: f64) -> Option<StepEnd> {
    let mut tween = tween.clone();
    let signal = name!("step_finished");
    let listeners = Connection::all_from(tween.instance_id(), &signal);
    for listener in &listeners {
        listener.disconnect();
    }
    let ended = Rc::new(Cell::new(None));
    let stop = {
        let (tween, ended) = (tween.clone(), ended.clone());
        Callable::from_fn("wsrf_step_finished", move |arguments| {
            let mut tween = tween.clone();
            tween.pause();
            tween.set_block_signals(true);
            ended.set(arguments.first().and_then(|index| index.try_to().ok()));
        })
    };
    tween.connect(&signal, &stop);
    // With loops to spare, the tween does not end.
    let loops_left = tween.get_loops_left();
    let loops_done = |tween: &Gd<Tween>| i32::MAX - tween.get_loops_left();
    tween.set_loops_ex().loops(i32::MAX).done();
    let before = loops_done(&tween);
    tween.custom_step(seconds);
    let after = loops_done(&tween);
    let is_last = after - before == loops_left;
    // A tween that has ended keeps one loop until `announce`, so that it counts as finite.
    let loops = before + loops_left + i32::from(is_last);
    tween.set_loops_ex().loops(loops).done();
    tween.set_block_signals(false);
    tween.disconnect(&signal, &stop);
    for listener in listeners {
        listener.connect_from(&tween.clone().upcast());
    }
    let index = ended.get()?;
    if tween.is_valid() {
        tween.play();
    }
    Some(StepEnd {
        index,
        loops_done: (after > before).then_some(after),
        is_last,
    })
}

impl StepEnd {
    /// Emits the signals that were held back, and ends the tween after its last step.
    pub fn announce(self, tween: &Gd<Tween>) {
        let mut tween = tween.clone();
        tween.emit_signal("step_finished", vslice![self.index]);
        let Some(loops) = self.loops_done else { return };
        if !self.is_last {
            tween.emit_signal("loop_finished", vslice![loops]);
            return;
        }
        tween.set_loops_ex().loops(loops).done();
        tween.pause();
        tween.emit_signal("finished", &[]);
        // A listener may have played the tween again.
        if !tween.is_running() {
            tween.kill();
        }
    }
}
