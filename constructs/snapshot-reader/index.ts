export { type ReadableResource, SnapshotReader, type SnapshotReaderProps } from './snapshot-reader';
