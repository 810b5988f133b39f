//! Arrays of numbers, kept as their file has them and decoded a run at a time.

use crate::{Error, FieldError, Result};

/// A type of number that a volume or a map can be made from.
pub trait Sample: bytemuck::Pod {
    #[doc(hidden)]
    const SCALAR: Scalar;
}

macro_rules! scalars {
    ($($variant:ident $type:ty),*) => {
        /// How one number is stored.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum Scalar { $($variant,)* F16 }

        $(impl Sample for $type { const SCALAR: Scalar = Scalar::$variant; })*

        impl Scalar {
            pub(crate) fn bytes(self) -> usize {
                match self { $(Self::$variant => size_of::<$type>(),)* Self::F16 => 2 }
            }

            fn decode(self, bytes: &[u8], values: &mut [f32]) {
                match self {
                    $(Self::$variant => convert(bytes, values, |bytes| <$type>::from_ne_bytes(bytes) as f32),)*
                    Self::F16 => convert(bytes, values, |bytes| exr::prelude::f16::from_ne_bytes(bytes).to_f32()),
                }
            }
        }
    };
}

scalars!(U8 u8, I8 i8, U16 u16, I16 i16, U32 u32, I32 i32, U64 u64, I64 i64, F32 f32, F64 f64);

#[inline(always)]
fn convert<const N: usize>(bytes: &[u8], values: &mut [f32], value_of: impl Fn([u8; N]) -> f32) {
    values.iter_mut().zip(bytes.as_chunks().0).for_each(|(value, &bytes)| *value = value_of(bytes));
}

/// Numbers in this machine's byte order. Each stands for `slope * stored + intercept`.
pub(crate) struct Samples {
    bytes: Vec<u8>,
    pub scalar: Scalar,
    pub slope: f32,
    pub intercept: f32,
}

impl Samples {
    pub fn of_bytes(mut bytes: Vec<u8>, scalar: Scalar, big_endian: bool) -> Self {
        if big_endian != cfg!(target_endian = "big") {
            bytes.chunks_exact_mut(scalar.bytes()).for_each(<[u8]>::reverse);
        }
        Self { bytes, scalar, slope: 1.0, intercept: 0.0 }
    }

    pub fn of<T: Sample>(values: &[T]) -> Self {
        Self::of_bytes(bytemuck::cast_slice(values).to_vec(), T::SCALAR, cfg!(target_endian = "big"))
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.scalar.bytes()
    }

    /// Fills `values` from the sample `first` on.
    pub fn read(&self, first: usize, values: &mut [f32]) {
        self.scalar.decode(&self.bytes[first * self.scalar.bytes()..], values);
        if (self.slope, self.intercept) != (1.0, 0.0) {
            values.iter_mut().for_each(|value| *value = *value * self.slope + self.intercept);
        }
    }

    pub fn to_vec(&self) -> Vec<f32> {
        let mut values = vec![0.0; self.len()];
        self.read(0, &mut values);
        values
    }

    /// The samples at some indices.
    pub fn gathered(&self, indices: impl Iterator<Item = usize>) -> Self {
        let (width, mut bytes) = (self.scalar.bytes(), Vec::new());
        indices.for_each(|index| bytes.extend_from_slice(&self.bytes[index * width..][..width]));
        Self { bytes, ..*self }
    }

    /// Some of each pixel's `channels`.
    pub fn picked(&self, channels: usize, kept: &[usize]) -> Self {
        self.gathered((0..self.len()).step_by(channels).flat_map(|first| kept.iter().map(move |own| first + own)))
    }

    /// Whether the first three of each pixel's `channels` are equal.
    pub fn is_gray(&self, channels: usize) -> bool {
        let width = self.scalar.bytes();
        self.bytes.chunks(channels * width).all(|pixel| pixel[..2 * width] == pixel[width..3 * width])
    }

    pub fn is_black_and_white(&self) -> bool {
        self.white().is_some() && self.bytes.iter().all(|&byte| byte == 0 || byte == u8::MAX)
    }

    /// The value of white in a picture of whole numbers.
    pub fn white(&self) -> Option<f32> {
        match self.scalar {
            Scalar::U8 => Some(u8::MAX.into()),
            Scalar::U16 => Some(u16::MAX.into()),
            _ => None,
        }
    }

    /// Fails unless they fill an array of this shape.
    pub fn require_shape(&self, shape: &[usize]) -> Result<()> {
        match count(shape) == self.len() as u64 {
            true => Ok(()),
            false => Err(Error::Field(FieldError::WrongCount { shape: shape.into(), values: self.len() })),
        }
    }
}

/// The samples in an array, or `u64::MAX` if they are more.
pub(crate) fn count(shape: &[usize]) -> u64 {
    shape.iter().fold(1, |count: u64, &side| count.saturating_mul(side as u64))
}

/// Refuses an array with more than `limit` samples, or one too thin to hold a surface.
pub(crate) fn require_size(shape: &[usize], limit: u64) -> Result<()> {
    if shape.iter().any(|&side| side < 2) {
        Err(Error::Field(FieldError::TooThin(shape.into())))
    } else if count(shape) > limit {
        Err(Error::Field(FieldError::PastLimit { shape: shape.into(), limit }))
    } else {
        Ok(())
    }
}
