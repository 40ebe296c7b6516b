//! Operations: tickets, the pump, and the `WSRF` singleton.

pub fn start() {}
pub fn end_frame() {}
pub fn stop() {}
