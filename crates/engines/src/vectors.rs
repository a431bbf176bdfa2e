//! The choice of vector instructions, made at run time.

use std::sync::atomic::{AtomicU8, Ordering};

/// The widest instructions that kernels may use, if the processor has them.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Vectors {
    Portable,
    Avx2,
    Avx512,
}

static WIDEST: AtomicU8 = AtomicU8::new(Vectors::Avx512 as u8);

impl Vectors {
    pub const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    /// Rules out wider ones in the whole process, so that one machine can measure every kernel.
    pub fn allow_at_most(self) {
        WIDEST.store(self as u8, Ordering::Relaxed);
    }

    #[inline]
    pub fn allowed() -> Self {
        Self::ALL[usize::from(WIDEST.load(Ordering::Relaxed))]
    }
}

/// Compiles a function for each set of [`Vectors`], and calls the widest that may run.
macro_rules! for_each_vector_set {
    (
        $(#[$meta:meta])*
        $vis:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block
    ) => {
        $(#[$meta])*
        #[inline]
        $vis fn $name($($argument: $type),*) $(-> $result)? {
            #[inline(always)]
            fn portable($($argument: $type),*) $(-> $result)? $body

            #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
            fn narrow($($argument: $type),*) $(-> $result)? {
                portable($($argument),*)
            }

            #[multiversion::multiversion(targets(
                "x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+popcnt",
                "x86_64+avx2+bmi1+bmi2+popcnt"
            ))]
            fn wide($($argument: $type),*) $(-> $result)? {
                portable($($argument),*)
            }

            match $crate::vectors::Vectors::allowed() {
                _ if !cfg!(target_arch = "x86_64") => portable($($argument),*),
                $crate::vectors::Vectors::Portable => portable($($argument),*),
                $crate::vectors::Vectors::Avx2 => narrow($($argument),*),
                $crate::vectors::Vectors::Avx512 => wide($($argument),*),
            }
        }
    };
}
pub(crate) use for_each_vector_set;
