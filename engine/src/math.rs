use glam::DVec2;
pub fn sin_cos(a: f64) -> (f64, f64) {
    a.sin_cos()
}
pub fn atan2(a: f64, b: f64) -> f64 {
    a.atan2(b)
}
pub fn direction(a: f64) -> DVec2 {
    DVec2::from_angle(a)
}
