use crate::{
    harness::Adapter,
    model::{messages, plain},
};
use prost::Message;

pub fn adapter() -> Adapter<plain::RootRecord, messages::RootRecord> {
    Adapter {
        encode: |message| Ok(message.encode_to_vec()),
        decode: |data| Ok(Message::decode(data)?),
        stream: None,
        from_plain: messages::from_plain,
        to_plain: messages::to_plain,
        lazy: None,
    }
}
