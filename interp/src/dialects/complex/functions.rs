//! Complex functions in f64, by `libm`, which gives the same bits on every host. Each gives its principal value.

use libm::{atan2, cos, cosh, exp, expm1, hypot, log, log1p, sin, sinh, tanh};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

impl Complex {
    pub const ONE: Complex = Complex::real(1.0);

    pub const fn real(re: f64) -> Complex {
        Complex { re, im: 0.0 }
    }

    fn polar(radius: f64, angle: f64) -> Complex {
        Complex { re: radius * cos(angle), im: if angle == 0.0 { angle } else { radius * sin(angle) } }
    }

    pub fn abs(self) -> f64 {
        hypot(self.re, self.im)
    }

    pub fn angle(self) -> f64 {
        atan2(self.im, self.re)
    }

    fn is_zero(self) -> bool {
        self == Complex::default()
    }

    fn times_i(self) -> Complex {
        Complex { re: -self.im, im: self.re }
    }

    fn over_i(self) -> Complex {
        Complex { re: self.im, im: -self.re }
    }

    fn plus(self, other: Complex) -> Complex {
        Complex { re: self.re + other.re, im: self.im + other.im }
    }

    pub fn times(self, other: Complex) -> Complex {
        Complex { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }

    /// Divides by way of the ratio of the divisor's parts, which does not overflow early.
    pub fn over(self, divisor: Complex) -> Complex {
        if divisor.is_zero() {
            let infinity = f64::INFINITY.copysign(divisor.re);
            return Complex { re: self.re * infinity, im: self.im * infinity };
        }
        if divisor.re.abs() < divisor.im.abs() {
            return self.over_i().over(divisor.over_i());
        }
        let ratio = divisor.im / divisor.re;
        let scale = divisor.re + divisor.im * ratio;
        Complex { re: (self.re + self.im * ratio) / scale, im: (self.im - self.re * ratio) / scale }
    }

    pub fn sign(self) -> Complex {
        if self.is_zero() { self } else { Complex { re: self.re / self.abs(), im: self.im / self.abs() } }
    }

    pub fn exp(self) -> Complex {
        Complex::polar(exp(self.re), self.im)
    }

    pub fn expm1(self) -> Complex {
        let half_sine = sin(self.im / 2.0);
        Complex { re: expm1(self.re) * cos(self.im) - 2.0 * half_sine * half_sine, im: self.exp().im }
    }

    pub fn log(self) -> Complex {
        Complex { re: log(self.abs()), im: self.angle() }
    }

    pub fn log1p(self) -> Complex {
        let far = Complex { re: self.re + 1.0, ..self }.log();
        let near = || Complex { re: log1p(self.re * (2.0 + self.re) + self.im * self.im) / 2.0, ..far };
        if self.abs() < 0.5 { near() } else { far }
    }

    pub fn sqrt(self) -> Complex {
        if self.is_zero() || self.im.is_infinite() {
            return Complex { re: self.im.abs(), im: self.im };
        }
        let larger = (self.abs() / 2.0 + self.re.abs() / 2.0).sqrt();
        let smaller = self.im.abs() / (2.0 * larger);
        let (re, im) = if self.re < 0.0 { (smaller, larger) } else { (larger, smaller) };
        Complex { re, im: im.copysign(self.im) }
    }

    pub fn rsqrt(self) -> Complex {
        Complex::ONE.over(self.sqrt())
    }

    pub fn pow(self, exponent: Complex) -> Complex {
        match self.is_zero() {
            _ if exponent.is_zero() || self == Complex::ONE => Complex::ONE,
            true if exponent.re > 0.0 && exponent.im == 0.0 => Complex::default(),
            _ => exponent.times(self.log()).exp(),
        }
    }

    pub fn sin(self) -> Complex {
        Complex { re: sin(self.re) * cosh(self.im), im: cos(self.re) * sinh(self.im) }
    }

    pub fn cos(self) -> Complex {
        Complex { re: cos(self.re) * cosh(self.im), im: -sin(self.re) * sinh(self.im) }
    }

    pub fn tanh(self) -> Complex {
        let (real, imaginary) = (tanh(self.re), libm::tan(self.im));
        Complex { re: real, im: imaginary }.over(Complex { re: 1.0, im: real * imaginary })
    }

    pub fn tan(self) -> Complex {
        self.times_i().tanh().over_i()
    }

    /// The angle of the point (`x`, `self`).
    pub fn atan2(self, x: Complex) -> Complex {
        x.plus(self.times_i()).over(x.times(x).plus(self.times(self)).sqrt()).log().over_i()
    }
}
