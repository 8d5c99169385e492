//! Why a request was not met, in words for the page to show.

use std::fmt::Display;

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Problem {
    pub field: Option<Field>,
    message: String,
}

/// A field of the page's forms, by its id there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Field {
    Name,
    #[serde(rename = "workloadPath")]
    Workload,
    Config,
    Note,
    Hosts,
    ArrivalRate,
    LicencePoll,
    Compression,
}

impl Field {
    pub fn problem(self, cause: impl Display) -> Problem {
        Problem { field: Some(self), message: format!("{cause:#}") }
    }
}

impl<E: Into<anyhow::Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        Self { field: None, message: format!("{:#}", error.into()) }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, Json(self)).into_response()
    }
}
