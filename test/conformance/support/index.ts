export * from '../../../scripts/cluster';
export * from './shared-data';
