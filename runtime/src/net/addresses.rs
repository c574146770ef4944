//! This computer's own addresses, for a host to give out.

use std::net::IpAddr;

const MOST_SHOWN: usize = 3;

/// Read from the system's list of interfaces; nothing is sent.
pub fn own_addresses() -> Vec<IpAddr> {
    #[cfg(not(target_arch = "wasm32"))]
    let all = if_addrs::get_if_addrs().into_iter().flatten().map(|interface| interface.ip());
    #[cfg(target_arch = "wasm32")]
    let all = [];
    worth_giving_out(all)
}

/// Those that another computer can call, the short ones of IPv4 first.
fn worth_giving_out(all: impl IntoIterator<Item = IpAddr>) -> Vec<IpAddr> {
    let is_link_local = |address: &IpAddr| match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    };
    let mut kept = Vec::from_iter(all.into_iter().filter(|it| !it.is_loopback() && !is_link_local(it)));
    kept.sort_by_key(IpAddr::is_ipv6);
    kept.truncate(MOST_SHOWN);
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_addresses_that_others_can_call_are_given_out() {
        let all = ["127.0.0.1", "::1", "fe80::1", "fd00::20", "169.254.3.3", "192.168.1.20"];
        let given = super::worth_giving_out(all.map(|address| address.parse().unwrap()));
        assert_eq!(Vec::from_iter(given.iter().map(ToString::to_string)), ["192.168.1.20", "fd00::20"]);
    }
}
