//! Hashes as text.

use sha2::{Digest, Sha256};

/// In 64 digits of lower-case hexadecimal.
pub(crate) fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
