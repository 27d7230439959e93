//! Convex outlines, which stand for whole branches of a network while it is laid out.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_8};

use crate::geometry::Point;

/// The corners of a convex polygon.
#[derive(Clone, Debug, Default)]
pub struct Hull(Vec<Point>);

impl Hull {
    /// The outline of a disc around the origin and of some points (Andrew's monotone chain).
    pub fn around(radius: f64, others: impl IntoIterator<Item = Point>) -> Self {
        let reach = radius / libm::cos(FRAC_PI_8);
        let octagon = (0..8)
            .map(|corner| Point::ORIGIN.toward(FRAC_PI_8 + f64::from(corner) * FRAC_PI_4, reach));
        let mut points: Vec<_> = octagon.chain(others).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut corners = half(points.iter().copied());
        corners.extend(half(points.into_iter().rev()));
        Self(corners)
    }

    /// The corners when moved `distance` along the x axis and then turned about the origin.
    pub fn placed(&self, distance: f64, angle: f64) -> impl Iterator<Item = Point> + Clone {
        let (sin, cos) = libm::sincos(angle);
        let turned = move |Point { x, y }| Point { x: x * cos - y * sin, y: x * sin + y * cos };
        self.0.iter().map(move |corner| turned(corner.plus(distance, 0.0)))
    }

    /// How far it reaches behind the origin.
    pub fn behind(&self) -> f64 {
        self.0.iter().map(|corner| -corner.x).fold(0.0, f64::max)
    }

    /// How far its farthest corner is from a point `distance` behind the origin.
    pub fn reach(&self, distance: f64) -> f64 {
        self.0
            .iter()
            .map(|corner| corner.plus(distance, 0.0).distance(Point::ORIGIN))
            .fold(0.0, f64::max)
    }

    /// The least distance from which its [`wedge`](Self::wedge) is within these angles.
    pub fn distance_to_fit(&self, sides: [f64; 2]) -> f64 {
        let [before, after] = sides.map(|side| libm::tan(side.min(FRAC_PI_2)));
        let needed = |corner: &Point| (-corner.y / before).max(corner.y / after) - corner.x;
        self.0.iter().map(needed).fold(0.0, f64::max)
    }

    /// The angles that it takes up on either side of the x axis, seen from `distance` behind the
    /// origin. That must be more than [`behind`](Self::behind).
    pub fn wedge(&self, distance: f64) -> [f64; 2] {
        let slopes = self.0.iter().map(|corner| corner.y / (corner.x + distance));
        let (least, most) =
            slopes.fold((0.0, 0.0), |(least, most), slope| (slope.min(least), slope.max(most)));
        [-least, most].map(libm::atan)
    }
}

/// One side of the outline of sorted points, without its last corner.
fn half(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut corners: Vec<Point> = Vec::new();
    for point in points {
        while let [.., before, last] = corners[..]
            && before.turn(last, point) <= 0.0
        {
            corners.pop();
        }
        corners.push(point);
    }
    corners.pop();
    corners
}
